"""Bytes in, rows and damage out. Nothing here touches the network or the store."""
