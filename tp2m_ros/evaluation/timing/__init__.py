"""What `tp2m benchmark` measures, through each interface, and how it reports that."""
