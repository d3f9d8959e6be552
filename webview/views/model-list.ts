import type { Listing } from '../../src/protocol/dashboard';
import { h, type Child } from '../ui/dom';
import { severityIcon } from '../ui/icons';
import { note } from '../ui/parts';

export function modelList(listings: readonly Listing[], name: (listing: Listing, index: number) => Child): HTMLElement {
  const item = (listing: Listing, index: number) =>
    h('li', { class: 'marked' }, severityIcon(listing.mark), h('div', {}, name(listing, index), note(listing.summary)));
  return h('ol', { class: 'models' }, listings.map(item));
}
