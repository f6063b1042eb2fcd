"""Images, bags, results, overlays and message contents."""
