"""Data about a person, which may be shared, but should not be shared unnoticed."""

import re

from teamlore.model.messages import Message

# In a URL, what stands before the `@` is a login. A colon and a path follow it in scp and git.
_ADDRESS = r"""(?x)
    (?: (?<=mailto:) | (?<![\w.+:/-]) )
    (?P<name> [\w.+-]{1,64} ) @ (?P<domain> [\w-]{1,63} (?:\.[\w-]{1,63})* \.[a-z]{2,} )
    (?! [\w-] | \.\w | :[\w~/$`] )
"""
# `ssh -i key.pem ` before a login, but not "for ssh access, ask ".
_LOGIN_COMMAND = r"\b(?:ssh|ssh-copy-id|autossh|sftp|mosh)(?: +-\w+(?: +[^\s-]\S*)?)* +$"
_LONGEST_COMMAND = 200

_NO_MAIL_DOMAIN = r"""(?ix)
    # A systemd unit, such as `getty@tty1.service`.
      .* \. (?: service | socket | timer | target | (?:auto)?mount | path | slice | scope | device )
    # A file, such as `icon@2x.png`.
    | .* \. (?: png | jpe?g | gif | svg | webp | avif | ico | pdf | css | [cm]?js | tsx? | json
              | ya?ml | conf | txt | log | patch | tgz | gz | jar )
    # A version, such as `parser@2.0.0-rc.next`.
    | v? \d+ \. (?: \d+ | x ) \b .*
    # The accounts of programs, and addresses that take no mail.
    | (?:.*\.)? (?: gserviceaccount\.com | no-?reply\..* )
    # Placeholders.
    | (?:.*\.)? example \. (?: com | org | net )
    | (?: your | my ) -? (?: domain | company | org | host | server | site ) \..*
"""
# Names that stand for anybody.
_PLACEHOLDER = r"""(?ix)
    (?: your | my | some | first ) [._-]? (?: name | user(?:name)? | e?mail | address | last ) .*
    | (?: example | sample | test | dummy | demo | user | username | name | e?mail | you | someone
        | somebody | foo | bar | x{3,} | j(?:ohn|ane) [._-]? doe ) [._-]? (?: user | \d{1,2} )?
"""
# The accounts that systems, images and services come with.
_SYSTEM_ACCOUNTS = (
    "root admin administrator ubuntu debian centos ec2-user azureuser pi vagrant deploy git"
    " postgres www-data app appuser node runner jenkins circleci vscode linuxbrew shared public"
)
_ROLES = (
    "info contact hello help support sales billing security privacy legal abuse postmaster"
    " hostmaster webmaster team dev devops ops oncall alerts notifications ci bot build release"
    " maintainers conduct feedback press jobs careers hr office"
)
_NO_REPLY = r"(?i)no[._-]?reply|not[._-]?reply|[._-](?:bot|team)$"

# `+1 555 010 0199` or `(555) 010-0199`.
_PHONE_NUMBER = r"(?<![\w+])\+\d{1,3}(?:[ .-]?\(?\d\)?){8,12}\b|\(\d{3}\) ?\d{3}-\d{4}\b"
# It starts at the root or at a drive, unlike `pages/home/Banner.tsx`.
_HOME_FOLDER = r"(?:(?<![\w.])/home/|(?:(?<![\w.])|(?<=/[a-z]))/Users/|\\Users\\)(\w[\w.-]*)"


def personal_data(text: str) -> list[str]:
    """Return the kinds of personal data that the text holds."""
    kinds: list[str] = []
    if "@" in text and any(_is_a_mailbox_of_a_person(each) for each in re.finditer(_ADDRESS, text)):
        kinds.append(Message("an e-mail address"))
    if re.search(_PHONE_NUMBER, text):
        kinds.append(Message("a phone number"))
    if any(_is_the_home_of_a_person(name) for name in re.findall(_HOME_FOLDER, text)):
        kinds.append(Message("a home folder"))
    return kinds


def _is_a_mailbox_of_a_person(address: re.Match[str]) -> bool:
    if re.fullmatch(_NO_MAIL_DOMAIN, address["domain"]):
        return False
    name = address["name"].lower().partition("+")[0]
    if _names_nobody(name) or name in _ROLES.split() or re.search(_NO_REPLY, name):
        return False
    start = address.start()
    before = address.string[max(0, start - _LONGEST_COMMAND) : start]
    return not re.search(_LOGIN_COMMAND, before)


def _is_the_home_of_a_person(name: str) -> bool:
    name = name.lower().rstrip(".")
    return name != "me" and not _names_nobody(name)


def _names_nobody(name: str) -> bool:
    return name in _SYSTEM_ACCOUNTS.split() or bool(re.fullmatch(_PLACEHOLDER, name))
