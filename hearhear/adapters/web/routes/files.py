"""Files that people bring. A request's body is the file itself."""

from typing import Annotated

from fastapi import APIRouter, Query, Request

from hearhear.adapters.web.bodies import Storable
from hearhear.adapters.web.guard import UPLOADS
from hearhear.adapters.web.views import View
from hearhear.transcripts.documents import read_document

router = APIRouter(prefix=UPLOADS, tags=["files"])

FileName = Annotated[Storable, Query(max_length=300, description="What an error calls the file.")]
_FILE = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
_TAKES_A_FILE = {"requestBody": {"required": True, "content": _FILE}}


class Document(View):
    text: str


@router.post("/read", openapi_extra=_TAKES_A_FILE)
async def read_file(request: Request, name: FileName = "The file") -> Document:
    """The text of a document, to send as a debate's `context`. Nothing is stored."""
    return Document(text=await read_document(name, await request.body()))
