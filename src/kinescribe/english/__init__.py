"""The English that every part needs: word forms, kinds of word, and when a pronoun is clear."""
