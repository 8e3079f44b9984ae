"""What single algorithms ask of the engine. Each works on either back end."""
