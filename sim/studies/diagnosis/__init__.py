"""Private: which kinds of decision cost a bot most?"""
