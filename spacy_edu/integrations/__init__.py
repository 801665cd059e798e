"""Offers `spacy_edu.split` through the interfaces of LangChain and LlamaIndex."""
