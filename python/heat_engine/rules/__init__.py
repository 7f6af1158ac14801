"""What is captured, and which changes raise events. Rules take rows and a time and return rows: they do no I/O."""
