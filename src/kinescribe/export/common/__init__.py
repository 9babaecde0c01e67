"""What the writers share: a description's text and times, checked and made safe for any file."""
