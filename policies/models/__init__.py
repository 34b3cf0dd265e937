"""Model files, the folders that they are published in, and policies made from them."""
