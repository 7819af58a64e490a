"""Reading and writing files. A file is read rightly, or a message names the line and the cause."""
