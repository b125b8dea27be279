// The service worker: decides when the reader opens. Each listener's work is in opening/.
import { approve } from "./opening/approval.js";
import { onFound } from "./opening/found.js";
import { catchUp, noteSeen, onResponse } from "./opening/missed.js";
import { forget, showOriginal } from "./opening/original.js";
import { applyAutoOpen } from "./opening/settings.js";
import { onToolbarClick } from "./opening/toolbar.js";

chrome.runtime.onMessage.addListener((message, sender, respond) => {
  const tab = sender.tab?.id;
  if (tab === undefined || sender.url === undefined) return false;
  if (sender.origin === location.origin) {
    if (message.type === "approve") approve(tab, message.target).then(respond);
    else showOriginal(tab).then(respond);
    return true;
  }
  noteSeen(tab);
  if (message.type !== "found") return false;
  // The address is the one that the browser vouches for, never one from the message.
  onFound(message, tab, sender.url).then(respond, () => respond({}));
  return true;
});

chrome.webRequest.onResponseStarted.addListener(
  (response) => void onResponse(response),
  { urls: ["http://*/*", "https://*/*"], types: ["main_frame"] },
  ["responseHeaders"],
);
chrome.action.onClicked.addListener(onToolbarClick);
chrome.storage.local.onChanged.addListener(applyAutoOpen);
chrome.tabs.onRemoved.addListener(forget);
chrome.runtime.onInstalled.addListener(() => applyAutoOpen().then(catchUp));
