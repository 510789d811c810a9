"""PDF handouts: each page becomes Typst once, and every PDF is compiled from those pieces."""
