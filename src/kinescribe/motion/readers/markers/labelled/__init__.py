"""From markers whose places on the body are known to the centres of its joints."""
