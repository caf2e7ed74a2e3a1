// Carries the index's filters back to it, and puts this site's address into the badge's Markdown.
"use strict";

{
  /** @type {HTMLAnchorElement} */ (document.querySelector("nav a")).search = location.search;

  // A page that is opened from the disk doesn't know where it will be published.
  if (location.protocol.startsWith("http")) {
    const site = new URL("..", location.href);
    const address = (site.origin + site.pathname).replaceAll("(", "%28").replaceAll(")", "%29");
    for (const place of document.querySelectorAll("#markdown .site")) place.textContent = address;
    document.getElementById("site-hint")?.remove();
  }
}
