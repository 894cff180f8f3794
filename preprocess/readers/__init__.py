"""Every supported file, read into the one record shape. `docs/files.md` describes the formats."""

from lagcn.preprocess.readers.formats import FORMATS
from lagcn.preprocess.readers.options import ReadOptions
from lagcn.preprocess.readers.preview import FilePreview, preview_file
from lagcn.preprocess.readers.reading import read_dataset, read_files, read_lines, read_records
from lagcn.preprocess.readers.topics import list_builtin_topic_lists, read_topics

__all__ = [
    "FORMATS",
    "FilePreview",
    "ReadOptions",
    "list_builtin_topic_lists",
    "preview_file",
    "read_dataset",
    "read_files",
    "read_lines",
    "read_records",
    "read_topics",
]
