"""Opening a take, a film or a saved description for review, with the corrections that it already has."""
