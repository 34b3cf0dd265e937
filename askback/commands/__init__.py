"""One module for each command. They import torch only once they run, so --help is quick."""
