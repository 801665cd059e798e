"""Our chunks, in other libraries' interfaces."""
