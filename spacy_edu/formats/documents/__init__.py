"""Readers of the files that people keep: HTML, office files, books, PDF, mail and subtitles.

A reader turns its file into a list of blocks, and `builder` makes a Document of them. The
libraries of the "documents" extra are imported only when a file is read.
"""
