"""The small networks that hear phones in any language, and the spectra that they take."""
