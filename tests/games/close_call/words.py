"""Close Call in words. The engine has plain ones for all that is left out here."""


def describe_move(view, move):
    return f"calls {move}"
