"""The phrases that SigLIP 2 proposes from, and their embeddings. They are a head start, and no limit."""
