"""What single algorithms ask of the engine. Each calls only the chosen back end, and so works on either."""
