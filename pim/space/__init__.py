"""Items as vectors: TF-IDF, LSA, the sentence encoder and neighbours."""
