"""The review page as one HTML document, served or shared."""
