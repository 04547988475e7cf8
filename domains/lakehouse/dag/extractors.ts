import type { Source } from '../source/source.ts';

// Python for each type of source. It reads only the DAG's constants, so nothing is ever spliced in.

const GRID = String.raw`
def records_of_grid(rows):
    """Finds columns by their headings, so their order may change."""
    def tidy(name):
        return " ".join(unicodedata.normalize("NFC", as_text(name) or "").split())

    wanted = {tidy(name): name for name in COLUMNS}
    names = list(wanted)
    if SOURCE["header_line"]:
        names = []
        for place, cell in enumerate(next(rows, []), 1):
            name = stem = tidy(cell) or f"column_{place}"
            copy = 1
            while name in names:
                copy += 1
                name = f"{stem}_{copy}"
            names.append(name)
    absent = [name for name in wanted if name not in names]
    if absent:
        raise ValueError(f"The source has lost the columns {absent}.")
    width = 1 + max(names.index(name) for name in wanted)
    for number, row in enumerate(rows, 1):
        if not any(tidy(cell) for cell in row):
            continue
        if len(row) < width or any(tidy(cell) for cell in row[len(names):]):
            raise ValueError(f"Record {number} has {len(row)} fields, not {len(names)}.")
        yield {wanted[name]: cell for name, cell in zip(names, row) if name in wanted}
`;

const CSV = String.raw`
def read_source(since):
    import csv

    csv.field_size_limit(STATEMENT_CHARS)
    with open(SOURCE["path"], encoding=SOURCE["encoding"], newline="") as file:
        if file.read(1) != "\ufeff":
            file.seek(0)
        for _ in range(SOURCE["header_line"] - 1):
            file.readline()
        rows = csv.reader(file, delimiter=SOURCE["delimiter"], skipinitialspace=True)
        yield from records_of_grid(rows)
`;

const XLSX = String.raw`
def read_source(since):
    from openpyxl import load_workbook

    book = load_workbook(SOURCE["path"], data_only=True)
    sheet = book[SOURCE["sheet"]] if "sheet" in SOURCE else book.worksheets[0]
    yield from records_of_grid(sheet.iter_rows(min_row=max(SOURCE["header_line"], 1), values_only=True))
`;

const DOCUMENT = String.raw`
def value_at(document, path):
    for key in path.split(".") if path else []:
        document = document.get(key) if isinstance(document, dict) else None
    return document


def records_in(document):
    records = document if isinstance(document, list) else value_at(document, SOURCE.get("records_path"))
    if not isinstance(records, list):
        raise ValueError("The source holds no list of records at records_path.")
    return records
`;

const JSON_FILE = String.raw`
def read_source(since):
    with open(SOURCE["path"], encoding=SOURCE["encoding"]) as file:
        text = file.read().removeprefix("\ufeff")
    try:
        document = json.loads(text)
    except json.JSONDecodeError:
        document = [json.loads(line) for line in text.split("\n") if line.strip()]
    is_one_line = "\n" not in text.strip() and not SOURCE.get("records_path")
    if is_one_line and isinstance(document, dict) and any(name in document for name in COLUMNS):
        document = [document]  # JSON Lines with a single record.
    yield from records_in(document)
`;

const REMOTE = String.raw`
def open_session():
    """A login means basic authentication. A password alone is a bearer token, or the header that extra names."""
    import requests
    from airflow.sdk import BaseHook

    session = requests.Session()
    session.max_redirects = 0  # A redirect could carry a credential to another host.
    if "auth_conn_id" in SOURCE:
        connection = BaseHook.get_connection(SOURCE["auth_conn_id"])
        if connection.login:
            session.auth = (connection.login, connection.password or "")
        elif "header" in connection.extra_dejson:
            session.headers[connection.extra_dejson["header"]] = connection.password
        else:
            session.headers["Authorization"] = f"Bearer {connection.password}"
    return session


def read_source(since):
    paging = SOURCE["pagination"]
    kind, url = paging["type"], SOURCE["url"]
    values = dict(SOURCE.get("query", SOURCE.get("arguments", {})))
    if since is not None and WATERMARK["param"]:
        values[WATERMARK["param"]] = since.isoformat() if isinstance(since, date) else since
    if "size_param" in paging:
        values[paging["size_param"]] = paging["size"]
    if kind in ("page", "offset"):
        values[paging["param"]] = paging["start"]
    with open_session() as session:
        previous = None
        for _ in range(paging["max_pages"]):
            document, link = fetch(session, url, values)
            records = records_in(document)
            if records and records == previous:
                raise ValueError("The source gave the same page twice. Check its pagination.")
            previous = records
            yield from records
            following = value_at(document, paging["next_path"]) if "next_path" in paging else link
            if kind in ("page", "offset") and records:
                values[paging["param"]] += 1 if kind == "page" else len(records)
            elif kind == "cursor" and following not in (None, "") and following is not False:
                values[paging["param"]] = following
            elif kind == "link" and following:
                url, values = urljoin(url, following), {}
                if urlsplit(url)[:2] != urlsplit(SOURCE["url"])[:2]:
                    raise ValueError("The next page is on another host.")
            else:
                return
    raise ValueError("The source has more pages than max_pages.")
`;

const API = String.raw`
def fetch(session, url, values):
    if SOURCE["method"] == "POST":
        response = session.post(url, json=values, timeout=SOURCE["timeout"])
    else:
        query = {key: json.dumps(value) if isinstance(value, bool) else value for key, value in values.items()}
        response = session.get(url, params=query, timeout=SOURCE["timeout"])
    response.raise_for_status()
    return response.json(), response.links.get("next", {}).get("url")
`;

const MCP = String.raw`
def send(session, url, message):
    """One JSON-RPC message over MCP's Streamable HTTP."""
    response = session.post(url, json={"jsonrpc": "2.0", **message}, timeout=SOURCE["timeout"])
    response.raise_for_status()
    if "Mcp-Session-Id" in response.headers:
        session.headers["Mcp-Session-Id"] = response.headers["Mcp-Session-Id"]
    if "id" not in message:
        return None
    bodies = [response.content.decode().replace("\r\n", "\n")]
    if response.headers.get("Content-Type", "").startswith("text/event-stream"):
        events = [event.split("\n") for event in bodies[0].split("\n\n")]
        bodies = ["\n".join(line[5:] for line in event if line.startswith("data:")) for event in events]
    for reply in [json.loads(body) for body in bodies if body.strip()]:
        if reply.get("id") == message["id"] and "result" in reply:
            return reply["result"]
        if "error" in reply:
            raise ValueError(f"The MCP server refused: {reply['error']}")
    raise ValueError("The MCP server gave no result.")


def fetch(session, url, values):
    if "MCP-Protocol-Version" not in session.headers:
        session.headers["Accept"] = "application/json, text/event-stream"
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": DAG_ID, "version": "1"}}
        agreed = send(session, url, {"id": str(uuid4()), "method": "initialize", "params": hello})
        session.headers["MCP-Protocol-Version"] = agreed["protocolVersion"]
        send(session, url, {"method": "notifications/initialized"})
    call = {"name": SOURCE["tool"], "arguments": values}
    result = send(session, url, {"id": str(uuid4()), "method": "tools/call", "params": call})
    text = "".join(part.get("text", "") for part in result.get("content", []))
    if result.get("isError"):
        raise ValueError(f"The tool failed: {text}")
    return result.get("structuredContent") or json.loads(text), None
`;

const URLS = 'from urllib.parse import urljoin, urlsplit';

export const EXTRACTORS: Record<Source['type'], { imports: string[]; parts: string[] }> = {
  csv: { imports: ['import unicodedata'], parts: [GRID, CSV] },
  xlsx: { imports: ['import unicodedata'], parts: [GRID, XLSX] },
  json: { imports: [], parts: [DOCUMENT, JSON_FILE] },
  api: { imports: [URLS], parts: [DOCUMENT, API, REMOTE] },
  mcp: { imports: [URLS, 'from uuid import uuid4'], parts: [DOCUMENT, MCP, REMOTE] },
};
