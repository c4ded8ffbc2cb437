"""What a Greek word can be: spelling, tags, readings and inflection."""
