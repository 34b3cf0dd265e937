import csv
import io

import openpyxl


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def as_xlsx(rows, adjust=lambda sheet: None):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    adjust(book.active)
    book.save(content)
    return content.getvalue()


def items(domain):
    return [domain.catalogue.item(row) for row in range(domain.catalogue.size)]


def roles(domain):
    return {name: slot.role for name, slot in domain.slots.items()}


def contents(domain):
    return domain.description, items(domain)
