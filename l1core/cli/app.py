"""`l1core app`."""

from argparse import Namespace

from l1core.dashboard.launch import launch


def run(arguments: Namespace) -> None:
    launch(arguments.streamlit_arguments)
