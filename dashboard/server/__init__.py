"""The web server: Streamlit under uvicorn, with the limits and repairs that it needs."""
