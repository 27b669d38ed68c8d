"""PO and XLIFF files: read for the pipe and for training alike, and written with the choices."""

# The kind of file that each extension stands for.
KINDS = {"po": "po"} | dict.fromkeys(("xlf", "xliff", "sdlxliff", "mqxliff", "mxliff"), "xliff")
