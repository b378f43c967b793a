"""A stamp is a short text that shows, without reading it, that a file or folder is unchanged."""

import os


def of_file(status: os.stat_result) -> str:
    # The changed time catches an edit that put the modified time back.
    return f"{status.st_ctime_ns} {status.st_mtime_ns} {status.st_size} {status.st_ino}"


def of_folder(location: str) -> str:
    try:
        return of_file(os.stat(location))
    except OSError:
        return "absent"
