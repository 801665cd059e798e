"""The experiments of Feng & Hirst (2014), and its future work: `spacy project run experiments`."""
