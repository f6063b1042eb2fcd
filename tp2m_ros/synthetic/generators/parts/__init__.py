"""Parts and materials that several categories share."""
