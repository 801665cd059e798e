"""Storing files safely: atomic writes, and model folders with hashes and a format version.

Beside `manifest.json`, a model's folder has these files. Each name also holds the start of a hash.

    model.json          the language; the layout, back end and source of constituency trees; any
                        benepar model's name and hash; fingerprints of the CRFs' training documents
    reading.json        the reading rules: spelling, window sizes, the threshold for a sentence
    segmenter.json      the feature set's version, switches and values
    lemmas.json         the lemma table
    pass1.crfsuite, pass2.crfsuite                      the CRFs
    encoder.json, encoder.safetensors, tokenizer.json   the encoder, with its ancestry
    base.*              in an adapted model, the CRFs of the model that it builds on
    family.json         in a family, each member's language, and the member for other languages
    parser.json, parser.safetensors                     a discourse parser, in place of the CRFs
"""
