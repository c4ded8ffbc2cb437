"""The neural tagger: a BiLSTM that scores each lexicon reading, and every tag, in context."""
