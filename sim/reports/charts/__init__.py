"""Rows of estimates in, plotly figures out. Nothing here knows Streamlit."""
