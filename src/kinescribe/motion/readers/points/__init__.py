"""Joint positions with no skeleton, as arrays, tables and marker files hold them."""
