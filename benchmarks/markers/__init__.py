"""Markers with their labels hidden: are the same actions found, and is anything else taken for a person?"""
