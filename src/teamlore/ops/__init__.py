"""One module per verb. Operations never print or prompt."""
