"""Speed and memory, beside other systems: `spacy project run benchmark`."""
