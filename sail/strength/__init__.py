"""SentiStrength (Thelwall et al. 2010): how positive and how negative a text is, each 1 to 5."""
