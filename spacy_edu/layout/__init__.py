"""From a text to its blocks: the words to read, and where a cut must or must not fall."""
