"""One turn of a whole conversation: hear, manage, present."""
