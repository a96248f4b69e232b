"""Words, morphemes and stop phrases."""
