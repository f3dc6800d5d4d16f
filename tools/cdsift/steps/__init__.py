"""Each tool as a function from files to files. The executables and `cdsift run` both call these.

A step neither prints nor exits. It returns a one-line summary of what it did.
"""
