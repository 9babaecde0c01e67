"""The words of a corrected sentence: whom they mention, and how they change when a person is renamed."""
