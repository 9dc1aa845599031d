from functools import cache


@cache
def original(name):
    family, _, code = name.partition(":")
    if family == "spacy":
        import spacy

        tokenizer = spacy.blank(code).tokenizer
        return lambda text: [token.text for token in tokenizer(text)]
    if family == "indicnlp":
        from indicnlp.tokenize.indic_tokenize import trivial_tokenize

        # IndicNLP does not end a word at a line break.
        return lambda text: trivial_tokenize(" ".join(text.split()), code)
    if family == "jieba":
        import jieba

        return jieba.lcut
    from pythainlp import word_tokenize

    return word_tokenize
