"""The formats of annotation tools, one file a tool."""
