"""Offers `spacy_edu.split` and `read` through the interfaces of LangChain and LlamaIndex."""
